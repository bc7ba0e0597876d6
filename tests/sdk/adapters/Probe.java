import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.Map;

/** The probe adapter that test_protocol.py describes, on the Java helper. */
final class Probe {
  private static byte[] kept = new byte[0];

  private Probe() {}

  private static Object run(byte[] input) throws Exception {
    switch (new String(input, UTF_8)) {
      case "refuse" -> throw new Outvote.Refuse("refused \u00e9");
      case "skip" -> throw new Outvote.Skip("skipped");
      case "throw" -> throw new IllegalStateException("planted exception");
      case "report" -> throw new Outvote.Crash(new IllegalStateException("planted exception"));
      case "print" -> {
        System.out.println("1 ok 00");
        try (OutputStream descriptor = new FileOutputStream("/dev/fd/1", true)) {
          descriptor.write("2 ok 00\n".getBytes(UTF_8));
        }
      }
      case "slow" -> Thread.sleep(20);
      case "hang" -> Thread.sleep(600_000);
      default -> {
      }
    }
    return input;
  }

  private static Object init(byte[] input) { return "probe 1.0"; }

  private static Object set(byte[] input) {
    kept = input;
    return null;
  }

  public static void main(String[] arguments) {
    Outvote.unordered("");
    System.out.println("noise while loading");
    Outvote.serve(Probe::run,
        Map.of("init", Probe::init, "compile",
            input
            -> "compiled " + new String(input, UTF_8),
            "call set", Probe::set, "call get",
            input -> kept, "call part", input -> Outvote.unordered(Outvote.parts(input).get("b"))));
  }
}
