package payloadbench.toolbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.squareup.wire.WireCompiler;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.compiler.specific.SpecificCompiler;
import org.apache.avro.generic.GenericData.StringType;

/**
 * The tools that are written in Java, in one process, since each takes seconds to start.
 *
 * <p>A request is a line of a tool's name and its arguments, with tabs between them. The answer is
 * a line too: empty, or what went wrong.
 */
public final class Toolbox {
  // By class path.
  private final Map<String, Javac> compilers = new HashMap<>();

  public static void main(String[] arguments) throws IOException {
    PrintStream answers = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Toolbox toolbox = new Toolbox();
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] words = line.split("\t");
      try {
        toolbox.run(words[0], Arrays.copyOfRange(words, 1, words.length));
        answers.println();
      } catch (Throwable error) {
        String message = error.getMessage() == null ? error.toString() : error.getMessage();
        answers.println(message.replaceAll("\\s+", " "));
      }
    }
  }

  private void run(String tool, String[] arguments) throws Exception {
    switch (tool) {
      case "javac" -> javac(arguments);
      case "kotlinc" -> kotlinc(arguments);
      case "wire" -> WireCompiler.forArgs(arguments).compile();
      case "avro" -> avro(new File(arguments[0]), new File(arguments[1]));
      default -> throw new IllegalArgumentException("No tool is called " + tool);
    }
  }

  /** The class path, the folder for classes, then the sources. */
  private void javac(String[] arguments) throws IOException {
    compilers
        .computeIfAbsent(arguments[0], Javac::new)
        .compile(Arrays.copyOfRange(arguments, 2, arguments.length), new File(arguments[1]));
  }

  /** The class path, the folder for classes, the plugin, the Kotlin, then the Java that uses it. */
  private static void kotlinc(String[] arguments) throws IOException {
    Kotlinc.compile(arguments[0], arguments[1], arguments[2], arguments[3]);
    new Javac(arguments[0] + File.pathSeparator + arguments[1])
        .compile(Arrays.copyOfRange(arguments, 4, arguments.length), new File(arguments[1]));
  }

  private static void avro(File schema, File output) throws IOException {
    SpecificCompiler generator = new SpecificCompiler(new Schema.Parser().parse(schema));
    generator.setStringType(StringType.String);
    generator.compileToDestination(null, output);
  }
}
