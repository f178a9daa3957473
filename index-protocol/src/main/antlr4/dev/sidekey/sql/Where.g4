// The subset of a SQL WHERE clause that Sidekey answers.
grammar Where;

options { caseInsensitive = true; }

clause      : disjunction? EOF ;
columnOnly  : column EOF ;
disjunction : conjunction (OR conjunction)* ;
conjunction : factor (AND factor)* ;
factor      : NOT* (OPEN disjunction CLOSE | column test) ;

test
  : operator=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=') literal  # comparison
  | NOT? BETWEEN literal AND literal                                 # between
  | NOT? IN OPEN literal (',' literal)* CLOSE                        # in
  | NOT? (LIKE | ILIKE) STRING                                       # like
  | IS NOT? NULL                                                     # isNull
  ;

column  : LOWER OPEN field CLOSE | field ;
field   : base=name ('->' path+=name ('.' path+=name)*)? ELEMENTS? ;
name    : WORD | QUOTED | LOWER ;
literal : STRING | NUMBER | MOMENT | BOOLEAN | NULL ;

AND      : 'and' ;
OR       : 'or' ;
NOT      : 'not' ;
BETWEEN  : 'between' ;
IN       : 'in' ;
LIKE     : 'like' ;
ILIKE    : 'ilike' ;
IS       : 'is' ;
NULL     : 'null' ;
LOWER    : 'lower' ;
BOOLEAN  : 'true' | 'false' ;
OPEN     : '(' ;
CLOSE    : ')' ;
ELEMENTS : '[]' ;
MOMENT   : [0-9][0-9][0-9][0-9] '-' [0-9][0-9] '-' [0-9][0-9] ('t' [0-9:.z+-]+)? ;
NUMBER   : [+-]? ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('e' [+-]? [0-9]+)? ;
STRING   : '\'' (~'\'' | '\'\'')* '\'' ;
QUOTED   : '"' (~'"' | '""')* '"' ;
WORD     : [a-z_\u0080-\u{10FFFF}] [a-z0-9_$:\u0080-\u{10FFFF}]* ;
SPACE    : [ \t\r\n]+ -> skip ;
STRAY    : . ;
