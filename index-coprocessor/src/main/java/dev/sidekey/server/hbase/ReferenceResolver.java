package dev.sidekey.server.hbase;

import static java.util.stream.Collectors.joining;

import dev.sidekey.shaded.asm.Handle;
import dev.sidekey.shaded.asm.Opcodes;
import dev.sidekey.shaded.asm.Type;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * Resolves every symbolic reference of Sidekey's classes at once. The JVM resolves each only when
 * its instruction first runs. No class is initialized.
 */
public final class ReferenceResolver {
  private final ClassLoader loader;
  private final Set<String> classNames = new LinkedHashSet<>();
  private final Queue<String> pendingClassNames = new ArrayDeque<>();
  private final Set<String> errors = new LinkedHashSet<>();

  /**
   * The outcome of a resolution.
   *
   * @param classNames the Sidekey classes that were checked
   * @param errors one line for each class or member that does not link
   */
  public record Resolution(List<String> classNames, List<String> errors) {}

  private ReferenceResolver(ClassLoader loader) {
    this.loader = loader;
  }

  /** Checks {@code rootClassNames} and all Sidekey classes that are reachable from them. */
  public static Resolution resolveReferences(
      ClassLoader loader, Collection<String> rootClassNames) {
    var resolver = new ReferenceResolver(loader);
    rootClassNames.forEach(resolver::enqueueClass);
    while (!resolver.pendingClassNames.isEmpty()) {
      resolver.checkClass(resolver.pendingClassNames.remove());
    }
    return new Resolution(List.copyOf(resolver.classNames), List.copyOf(resolver.errors));
  }

  private void enqueueClass(String className) {
    if (classNames.add(className)) {
      pendingClassNames.add(className);
    }
  }

  private void checkClass(String className) {
    try (InputStream classFile = loader.getResourceAsStream(getResourceName(className))) {
      Class<?> type = loadClass(className);
      if (classFile == null) {
        throw new IOException("no class file for " + className);
      }
      ClassReferences references = ClassReferences.parse(classFile);
      references.classNames().forEach(this::checkClassReference);
      Arrays.stream(type.getInterfaces()).map(Class::getName).forEach(this::checkClassReference);
      references.strings().stream()
          .filter(name -> isOwnClass(name) && loader.getResource(getResourceName(name)) != null)
          .forEach(this::enqueueClass);
      checkAbstractMethods(type);
      MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
      references.members().forEach(member -> checkMemberReference(lookup, member));
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      errors.add(
          "cannot load " + className + " (" + e.toString().lines().findFirst().orElse("") + ")");
    }
  }

  private void checkClassReference(String className) {
    if (isOwnClass(className)) {
      enqueueClass(className);
    } else if (isHostClass(className)) {
      try {
        loadClass(className);
      } catch (ClassNotFoundException | LinkageError e) {
        errors.add("missing class " + className);
      }
    }
  }

  private void checkMemberReference(MethodHandles.Lookup lookup, Handle member) {
    String ownerName = Type.getObjectType(member.getOwner()).getClassName();
    if (member.getOwner().startsWith("[") || !(isOwnClass(ownerName) || isHostClass(ownerName))) {
      return;
    }
    try {
      Class<?> owner = loadClass(ownerName);
      if (hasHostSupertype(owner)) {
        resolveMember(lookup, owner, member);
      }
    } catch (IllegalAccessException e) {
      errors.add("inaccessible member " + formatMember(ownerName, member));
    } catch (ReflectiveOperationException | TypeNotPresentException | LinkageError e) {
      errors.add("missing member " + formatMember(ownerName, member));
    }
  }

  private void resolveMember(MethodHandles.Lookup lookup, Class<?> owner, Handle member)
      throws ReflectiveOperationException {
    String name = member.getName();
    if (isField(member)) {
      Class<?> fieldType = parseMethodType("()" + member.getDesc()).returnType();
      if (member.getTag() == Opcodes.H_GETSTATIC) {
        lookup.findStaticGetter(owner, name, fieldType);
      } else {
        lookup.findGetter(owner, name, fieldType);
      }
      return;
    }
    if (owner.isInterface() != member.isInterface()) {
      throw new IncompatibleClassChangeError(owner.getName());
    }
    MethodType type = parseMethodType(member.getDesc());
    switch (member.getTag()) {
      case Opcodes.H_INVOKESTATIC -> lookup.findStatic(owner, name, type);
      case Opcodes.H_NEWINVOKESPECIAL -> {
        // A Lookup refuses a protected constructor, which a subclass's constructor may call.
        if (!owner.equals(lookup.lookupClass().getSuperclass())
            || !Modifier.isProtected(
                owner.getDeclaredConstructor(type.parameterArray()).getModifiers())) {
          lookup.findConstructor(owner, type);
        }
      }
      default -> lookup.findVirtual(owner, name, type);
    }
  }

  /** Finds the methods whose call would throw {@link AbstractMethodError}. */
  private void checkAbstractMethods(Class<?> type) {
    if (Modifier.isAbstract(type.getModifiers()) || !hasHostSupertype(type)) {
      return;
    }
    // getMethods covers interfaces; the loop covers the protected methods of superclasses.
    Set<Method> methods = new LinkedHashSet<>(List.of(type.getMethods()));
    Set<String> signatures = new HashSet<>();
    for (Class<?> current = type; current != null; current = current.getSuperclass()) {
      for (Method method : current.getDeclaredMethods()) {
        if (signatures.add(method.getName() + Type.getMethodDescriptor(method))) {
          methods.add(method);
        }
      }
    }
    for (Method method : methods) {
      if (Modifier.isAbstract(method.getModifiers())) {
        errors.add(type.getName() + " does not implement " + method);
      }
    }
  }

  /** Whether {@code type} is a host class or may inherit members from one. */
  private static boolean hasHostSupertype(Class<?> type) {
    return isHostClass(type.getName())
        || (type.getSuperclass() != null && hasHostSupertype(type.getSuperclass()))
        || Arrays.stream(type.getInterfaces()).anyMatch(ReferenceResolver::hasHostSupertype);
  }

  /** Whether HBase's classpath must supply the class, rather than Sidekey's jar or the JDK. */
  private static boolean isHostClass(String className) {
    return !className.startsWith("dev.sidekey.") && !className.startsWith("java.");
  }

  private static boolean isOwnClass(String className) {
    return className.startsWith("dev.sidekey.") && !className.startsWith("dev.sidekey.shaded.");
  }

  private static boolean isField(Handle member) {
    return member.getTag() <= Opcodes.H_PUTSTATIC;
  }

  private static String formatMember(String ownerName, Handle member) {
    String name = ownerName + "." + member.getName();
    return isField(member)
        ? name
        : Arrays.stream(Type.getArgumentTypes(member.getDesc()))
            .map(type -> type.getClassName().replaceFirst(".*\\.", ""))
            .collect(joining(", ", name + "(", ")"));
  }

  private static String getResourceName(String className) {
    return className.replace('.', '/') + ".class";
  }

  private Class<?> loadClass(String className) throws ClassNotFoundException {
    return Class.forName(className, false, loader);
  }

  private MethodType parseMethodType(String descriptor) {
    return MethodType.fromMethodDescriptorString(descriptor, loader);
  }
}
