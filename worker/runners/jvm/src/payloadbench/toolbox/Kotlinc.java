package payloadbench.toolbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.jetbrains.kotlin.cli.common.ExitCode;
import org.jetbrains.kotlin.cli.common.messages.MessageRenderer;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;

/** The Kotlin compiler, with the plugin that writes a serializer for each annotated class. */
final class Kotlinc {
  static {
    // Or it would set itself up afresh, and read the jars again, for each program.
    System.setProperty("kotlin.environment.keepalive", "true");
  }

  private Kotlinc() {}

  static void compile(String classPath, String output, String plugin, String source) {
    var messages = new ByteArrayOutputStream();
    String[] arguments = {
      "-no-stdlib", "-no-reflect", "-nowarn", "-Xdisable-default-scripting-plugin",
      "-jvm-target", "17", "-Xplugin=" + plugin, "-cp", classPath, "-d", output, source
    };
    var printed = new PrintStream(messages, true, UTF_8);
    if (new K2JVMCompiler().exec(printed, MessageRenderer.WITHOUT_PATHS, arguments) != ExitCode.OK) {
      // Later lines quote the source.
      throw new IllegalStateException(messages.toString(UTF_8).lines().findFirst().orElse("it failed"));
    }
  }
}
