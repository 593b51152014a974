package bench;

import java.util.Locale;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Has the contenders take turns, and prints the results as Markdown. */
public final class Main {
    private Main() {}

    /** Prints the start of a row, and returns each contender's mean. */
    private static double[] compete(Class<?> model, String[] contenders, int pending, int rounds)
            throws RunnerException {
        double[] ns = new double[contenders.length];
        for (int turn = 0; turn < rounds * ns.length; turn++) {
            OptionsBuilder options = new OptionsBuilder();
            options.include(model.getName())
                    .param("contender", contenders[turn % ns.length])
                    .param("pending", "" + pending)
                    .verbosity(VerboseMode.SILENT)
                    .shouldFailOnError(true);
            ns[turn % ns.length] +=
                    new Runner(options.build()).runSingle().getPrimaryResult().getScore() / rounds;
        }
        System.out.print("| " + pending + " |");
        for (double each : ns) System.out.printf(Locale.ROOT, " %.1f |", each);
        return ns;
    }

    /** The argument is the number of rounds; with 0 it only checks that the contenders agree. */
    public static void main(String[] arguments) throws RunnerException {
        Hold.checkOrder();
        Line.checkOrder();
        int rounds = Integer.parseInt(arguments[0]);
        if (rounds == 0) return;
        System.out.println("\n| Pending | " + String.join(" | ", Hold.CONTENDERS) +
                           " | Times faster | Times faster in SSJ |\n"
                           + "|--:".repeat(9) + "|");
        for (int pending : new int[] {2, 4, 10, 30, 1000, 100_000, 1_000_000}) {
            double[] ns = compete(Hold.class, Hold.CONTENDERS, pending, rounds);
            System.out.printf(Locale.ROOT, " %.2f | %.2f |%n", Math.min(ns[2], ns[3]) / ns[0],
                              ns[5] / ns[4]);
        }
        System.out.println("\n| Waiting | " + String.join(" | ", Line.CONTENDERS) +
                           " | Times faster |\n"
                           + "|--:".repeat(4) + "|");
        double[] ns = compete(Line.class, Line.CONTENDERS, 10, rounds);
        System.out.printf(Locale.ROOT, " %.2f |%n", ns[1] / ns[0]);
    }
}
