package payloadbench.runner;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import payloadbench.codec.Codec;
import payloadbench.codec.Compression;
import payloadbench.codec.Inputs;
import payloadbench.codec.Sink;
import payloadbench.codec.Workload;
import payloadbench.codec.Workload.Operation;

/** Answers the requests for one codec. Numbers are those of the fields in runner.proto. */
final class Session {
  private final Path jars;
  private final Map<String, Object> programs = new HashMap<>();
  private final Map<Integer, Workload> cases = new HashMap<>();
  private ClassLoader library;
  private String programClass;
  private boolean hasNewData;

  Session(Path jars) {
    this.jars = jars;
  }

  Reply answer(Fields request) throws Exception {
    Fields body = request.message(request.kind());
    return switch (request.kind()) {
      case 1 -> new Reply().message(2, hello(body));
      case 2 -> new Reply().message(4, firstDecode(body));
      case 3 -> load(body);
      case 4 -> new Reply().message(3, Evidence.of(cases.get(body.number(1))));
      case 5 -> new Reply().message(4, time(body));
      case 6 -> new Reply().message(5, Memory.of(cases.get(body.number(1))));
      default -> throw new IllegalArgumentException("Unknown request");
    };
  }

  private Reply hello(Fields hello) throws MalformedURLException {
    String name = hello.text(1).substring("jvm/".length()).replace('-', '_');
    programClass = "payloadbench.generated.".concat(name).concat(".Program");
    List<String> names = hello.texts(2);
    URL[] urls = new URL[names.size()];
    for (int index = 0; index < urls.length; index++) {
      urls[index] = jars.resolve(names.get(index)).toUri().toURL();
    }
    library = new URLClassLoader(urls, Session.class.getClassLoader());
    return Stopwatch.selfTest();
  }

  /** Java loads a library's classes as they are first used, so that is timed too. */
  private Reply firstDecode(Fields staged) throws Exception {
    byte[] message = Inputs.messages(read(staged.text(3)))[0];
    Sink sink = new Sink();
    Stopwatch stopwatch = new Stopwatch();
    Codec codec = (Codec) program(staged.text(2));
    codec.read(codec.decode(message), sink);
    return stopwatch.stop();
  }

  private Reply load(Fields staged) throws Exception {
    Object program = program(staged.text(2));
    byte[][] messages = Inputs.messages(read(staged.text(3)));
    cases.put(
        staged.number(1),
        program instanceof Codec codec
            ? new Workload(codec, messages, Inputs.values(read(staged.text(4))))
            : new Workload((Compression) program, messages));
    hasNewData = true;
    return new Reply();
  }

  private Reply time(Fields time) throws Exception {
    Workload work = cases.get(time.number(1));
    Operation operation = Operation.values()[time.number(2) - 1];
    if (work.prepare(operation) || hasNewData) {
      // Moves the test data to the old generation, or each young collection would copy it.
      System.gc();
      hasNewData = false;
    }
    work.run(operation, time.number(4));
    int passes = time.number(3);
    Stopwatch stopwatch = new Stopwatch();
    work.run(operation, passes);
    return stopwatch.stop();
  }

  private Object program(String folder) throws Exception {
    if (!programs.containsKey(folder)) {
      URL[] classes = {Path.of(folder, "classes").toUri().toURL()};
      Class<?> type = new URLClassLoader(classes, library).loadClass(programClass);
      programs.put(folder, type.getConstructor().newInstance());
    }
    return programs.get(folder);
  }

  private static byte[] read(String path) throws Exception {
    return Files.readAllBytes(Path.of(path));
  }
}
