package payloadbench.toolbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.squareup.wire.WireCompiler;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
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
  private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8);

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
      case "wire" -> WireCompiler.forArgs(arguments).compile();
      case "avro" -> avro(new File(arguments[0]), new File(arguments[1]));
      default -> throw new IllegalArgumentException("No tool is called " + tool);
    }
  }

  /** The class path, the folder for classes, then the sources. */
  private void javac(String[] arguments) {
    List<String> options =
        List.of("-proc:none", "-nowarn", "-implicit:none", "-cp", arguments[0], "-d", arguments[1]);
    var sources = files.getJavaFileObjects(Arrays.copyOfRange(arguments, 2, arguments.length));
    var found = new DiagnosticCollector<JavaFileObject>();
    if (compiler.getTask(null, files, found, options, null, sources).call()) {
      return;
    }
    for (var each : found.getDiagnostics()) {
      if (each.getKind() == Diagnostic.Kind.ERROR) {
        var source = each.getSource();
        String place = source == null ? "" : new File(source.getName()).getName();
        throw new IllegalStateException(
            place + ":" + each.getLineNumber() + ": " + each.getMessage(Locale.ROOT));
      }
    }
    throw new IllegalStateException("it stopped without a reason");
  }

  private static void avro(File schema, File output) throws IOException {
    SpecificCompiler generator = new SpecificCompiler(new Schema.Parser().parse(schema));
    generator.setStringType(StringType.String);
    generator.compileToDestination(null, output);
  }
}
