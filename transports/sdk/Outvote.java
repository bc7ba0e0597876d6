import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes an outvote adapter out of one function. Copy this file next to the adapter; it needs Java
 * 17, and no library.
 *
 * <pre>{@code
 * public static void main(String[] arguments) {
 *   Outvote.serve(input -> {
 *     String text = new String(input, java.nio.charset.StandardCharsets.UTF_8);
 *     if (!text.matches("[0-9]+")) throw new Outvote.Refuse("not a number");
 *     return new java.math.BigInteger(text).toString();
 *   });
 * }
 * }</pre>
 *
 * <p>The adapter speaks hex or binary framing on a pipe, whichever it is sent. From the first use
 * of this class, what Java prints goes to standard error and what native code prints is dropped, so
 * that neither can be taken for a reply.
 */
public final class Outvote {
  /** Returns a {@code byte[]}, a {@code String}, which is sent as UTF-8, or null for no bytes. */
  public interface Handler {
    Object answer(byte[] input) throws Exception;
  }

  /** Throw this when the implementation refuses the input: the answer is {@code error}. */
  public static final class Refuse extends Decline {
    private static final long serialVersionUID = 1;

    public Refuse(String reason) { super(ERROR, reason); }
  }

  /** Throw this for what is not supported, or past a resource limit: the answer is {@code skip}. */
  public static final class Skip extends Decline {
    private static final long serialVersionUID = 1;

    public Skip(String reason) { super(SKIP, reason); }
  }

  /**
   * Throw this with an exception that the implementation should not have let out. The answer is
   * {@code crash}, as if that had ended the process, but no restart is needed.
   */
  public static final class Crash extends Decline {
    private static final long serialVersionUID = 1;

    public Crash(Throwable cause) { super(CRASH, accountOf(cause)); }
  }

  /** Answers requests until the input ends. Any other exception than those above is a crash. */
  public static void serve(Handler run) { serve(run, Map.of()); }

  /**
   * With further handlers, by the step that they answer: "init", which may return a version,
   * "compile", or "call NAME".
   */
  public static void serve(Handler run, Map<String, Handler> more) {
    // An implementation that reads standard input must not eat the requests.
    InputStream requests = new BufferedInputStream(System.in, 1 << 16);
    System.setIn(InputStream.nullInputStream());
    try {
      requests.mark(HEADER_SIZE);
      byte[] start = requests.readNBytes(6);
      requests.reset();
      // The sixth byte is the second of a binary verb; no hex line holds a NUL.
      boolean isBinary = start.length == 6 && start[5] == 0;
      for (Frame request;
          (request = isBinary ? readFrame(requests) : readLine(requests)) != null;) {
        Frame reply = reply(request, run, more);
        // Each reply leaves at once, since the next case may kill the process.
        REPLIES.write(isBinary ? frameOf(reply) : lineOf(reply));
      }
    } catch (Throwable error) {
      System.err.println(accountOf(error));
      // A plain exit would wait for the implementation's hooks, and look like a timeout.
      Runtime.getRuntime().halt(1);
    }
    System.exit(0);
  }

  /** The parts of a case by name. Throws Skip if it has none. */
  public static Map<String, byte[]> parts(byte[] input) {
    String text = new String(input, 0, Math.max(0, input.length - 1), ISO_8859_1);
    String[] sections = text.split("\n#part ", -1);
    if (!sections[0].equals("#outvote parts"))
      throw new Skip("the input has no parts");
    Map<String, byte[]> parts = new LinkedHashMap<>();
    for (String section : List.of(sections).subList(1, sections.length)) {
      String[] lines = section.split("\n", 2);
      String[] heading = lines[0].split(" ");
      parts.put(
          heading[0], heading.length > 1 ? HEX.parseHex(lines[1]) : lines[1].getBytes(ISO_8859_1));
    }
    return parts;
  }

  /** Marks a value whose order the spec leaves open for this input. */
  public static byte[] unordered(Object value) {
    return ("#outvote unordered\n" + new String(bytesOf(value), ISO_8859_1)).getBytes(ISO_8859_1);
  }

  private static final int OK = 0;
  private static final int ERROR = 1;
  private static final int SKIP = 2;
  private static final int CRASH = 3;
  private static final int HEADER_SIZE = 12;
  private static final List<String> VERBS = List.of("init", "nop", "compile", "run", "call");
  private static final List<String> STATUSES = List.of("ok", "error", "skip", "crash");
  private static final HexFormat HEX = HexFormat.of();
  private static final OutputStream REPLIES = takeStandardOutput();

  /** A request, whose code is the verb, or a reply, whose code is the status. */
  private record Frame(int id, int code, byte[] payload) {}

  /** It has no stack, since capturing one would cost more than most cases do. */
  private abstract static class Decline extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int status;

    Decline(int status, String reason) {
      super(reason, null, false, false);
      this.status = status;
    }
  }

  private Outvote() {}

  /** Java has no dup2, but a pipe can be opened again, and a closed stream becomes /dev/null. */
  private static OutputStream takeStandardOutput() {
    System.setOut(System.err);
    OutputStream standard = new FileOutputStream(FileDescriptor.out);
    try {
      OutputStream again = new FileOutputStream("/dev/fd/1", true);
      standard.close();
      return again;
    } catch (IOException notAPipe) {
      return standard;
    }
  }

  /** Its last line names where it was thrown, so that crashes there are one finding. */
  private static String accountOf(Throwable error) {
    StringWriter trace = new StringWriter();
    error.printStackTrace(new PrintWriter(trace));
    // The platform's own frames say less than the one that called it.
    String place =
        Arrays.stream(error.getStackTrace())
            .filter(frame
                -> frame.getModuleName() == null || !frame.getModuleName().startsWith("java."))
            .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
            .findFirst()
            .orElse("");
    return trace + error.toString() + place;
  }

  private static byte[] bytesOf(Object value) {
    if (value instanceof byte[] bytes)
      return bytes;
    if (value instanceof String text)
      return text.getBytes(UTF_8);
    if (value == null)
      return new byte[0];
    throw new IllegalArgumentException(
        "an adapter returns a byte[], a String or null, not " + value.getClass());
  }

  private static Frame reply(Frame request, Handler run, Map<String, Handler> more)
      throws Exception {
    String verb = request.code >= 0 && request.code < VERBS.size() ? VERBS.get(request.code) : "";
    byte[] payload = request.payload;
    try {
      Handler handler = verb.equals("run") ? run : verb.equals("nop") ? input
          -> null
          : more.get(verb);
      if (verb.equals("call")) {
        String[] words = new String(payload, ISO_8859_1).split(" ", 2);
        handler = more.get("call " + words[0]);
        payload = words.length > 1 ? words[1].getBytes(ISO_8859_1) : new byte[0];
        if (handler == null)
          throw new Skip("no call named " + words[0]);
      }
      if (handler == null)
        throw new Skip("");
      return new Frame(request.id, OK, bytesOf(handler.answer(payload)));
    } catch (Decline decline) {
      return new Frame(request.id, decline.status, bytesOf(decline.getMessage()));
    }
  }

  /** Null at the end of the input. */
  private static Frame readFrame(InputStream requests) throws IOException {
    ByteBuffer header =
        ByteBuffer.wrap(requests.readNBytes(HEADER_SIZE)).order(ByteOrder.LITTLE_ENDIAN);
    if (header.remaining() < HEADER_SIZE)
      return null;
    return new Frame(header.getInt(), header.getInt(), requests.readNBytes(header.getInt()));
  }

  /** Null at the end of the input. */
  private static Frame readLine(InputStream requests) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next; (next = requests.read()) != '\n' || line.toString().isBlank();) {
      if (next < 0)
        return null;
      line.append((char) next);
    }
    String[] words = line.toString().strip().split(" +");
    return new Frame(Integer.parseInt(words[0]), VERBS.indexOf(words[1]),
        HEX.parseHex(words.length > 2 ? words[2] : ""));
  }

  private static byte[] frameOf(Frame reply) {
    ByteBuffer frame =
        ByteBuffer.allocate(HEADER_SIZE + reply.payload.length).order(ByteOrder.LITTLE_ENDIAN);
    return frame.putInt(reply.id)
        .putInt(reply.code)
        .putInt(reply.payload.length)
        .put(reply.payload)
        .array();
  }

  private static byte[] lineOf(Frame reply) {
    return (reply.id + " " + STATUSES.get(reply.code) + " " + HEX.formatHex(reply.payload) + "\n")
        .getBytes(UTF_8);
  }
}
