package payloadbench.runner;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;

/** Serves protos/runner.proto on stdin and stdout. The one argument is the folder of jars. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws IOException {
    DataInputStream in = new DataInputStream(System.in);
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    System.setOut(System.err);
    Session session = new Session(Path.of(arguments[0]));
    while (true) {
      byte[] request;
      try {
        request = in.readNBytes(Integer.reverseBytes(in.readInt()));
      } catch (EOFException end) {
        return;
      }
      byte[] reply = answer(session, request);
      out.writeInt(Integer.reverseBytes(reply.length));
      out.write(reply);
      out.flush();
    }
  }

  private static byte[] answer(Session session, byte[] request) {
    try {
      return session.answer(new Fields(request)).toBytes();
    } catch (Throwable error) {
      // Running out of heap or stack belongs to one case, like any exception.
      Throwable cause = error;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      return new Reply().text(1, cause.toString().lines().findFirst().orElse("")).toBytes();
    }
  }
}
