package dev.sidekey.server.hbase;

import dev.sidekey.shaded.asm.ClassReader;
import dev.sidekey.shaded.asm.ClassVisitor;
import dev.sidekey.shaded.asm.Handle;
import dev.sidekey.shaded.asm.Label;
import dev.sidekey.shaded.asm.MethodVisitor;
import dev.sidekey.shaded.asm.Opcodes;
import dev.sidekey.shaded.asm.Type;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The symbolic references in the bytecode of one class.
 *
 * @param classNames binary names, such as {@code java.util.Map$Entry}
 * @param members each field, method and constructor, tagged with the kind of access
 * @param strings the string literals, which may name classes that are loaded by reflection
 */
record ClassReferences(Set<String> classNames, Set<Handle> members, Set<String> strings) {
  static ClassReferences parse(InputStream classFile) throws IOException {
    var references =
        new ClassReferences(new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
    ClassVisitor visitor =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return new InstructionVisitor(references);
          }
        };
    new ClassReader(classFile).accept(visitor, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return references;
  }

  private void addConstant(Object constant) {
    if (constant instanceof Handle member) {
      addConstant(Type.getObjectType(member.getOwner()));
      members.add(member);
    } else if (constant instanceof String string) {
      strings.add(string);
    } else if (constant instanceof Type type) {
      Type elementType = type.getSort() == Type.ARRAY ? type.getElementType() : type;
      if (elementType.getSort() == Type.OBJECT) {
        classNames.add(elementType.getClassName());
      }
    }
  }

  private static final class InstructionVisitor extends MethodVisitor {
    private final ClassReferences references;

    InstructionVisitor(ClassReferences references) {
      super(Opcodes.ASM9);
      this.references = references;
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      references.addConstant(Type.getObjectType(type));
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
      if (type != null) {
        references.addConstant(Type.getObjectType(type));
      }
    }

    @Override
    public void visitLdcInsn(Object value) {
      references.addConstant(value);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      // A write resolves as a read does; a setter lookup would refuse a constructor's final fields.
      boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
      int tag = isStatic ? Opcodes.H_GETSTATIC : Opcodes.H_GETFIELD;
      references.addConstant(new Handle(tag, owner, name, descriptor, false));
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      int tag =
          switch (opcode) {
            case Opcodes.INVOKESTATIC -> Opcodes.H_INVOKESTATIC;
            case Opcodes.INVOKEINTERFACE -> Opcodes.H_INVOKEINTERFACE;
            case Opcodes.INVOKESPECIAL ->
                name.equals("<init>") ? Opcodes.H_NEWINVOKESPECIAL : Opcodes.H_INVOKESPECIAL;
            default -> Opcodes.H_INVOKEVIRTUAL;
          };
      references.addConstant(new Handle(tag, owner, name, descriptor, isInterface));
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrapMethod, Object... bootstrapArguments) {
      references.addConstant(Type.getReturnType(descriptor));
      for (Object argument : bootstrapArguments) {
        references.addConstant(argument);
      }
    }
  }
}
