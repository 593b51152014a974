package nextev.process;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The text of {@link Simulation#reportWaits}. */
final class WaitReport {
    private static final String OWN_PACKAGE = WaitReport.class.getPackageName() + ".";

    /** A line of the user's source. */
    record Place(String file, int line) {
        @Override
        public String toString() {
            return line > 0 ? file + ":" + line : file;
        }
    }

    private WaitReport() {}

    static List<Wait> blockedWaits(Scheduler scheduler) {
        scheduler.requireOpen();
        List<Wait> waits = new ArrayList<>();
        for (ProcessState process : scheduler.living)
            if (process.is(Stage.WAITING) && process.presentWait().isBlocked())
                waits.add(process.presentWait());
        return waits;
    }

    static String of(Scheduler scheduler) {
        Map<Place, List<Wait>> byPlace =
                new TreeMap<>(Comparator.comparing(Place::file).thenComparingInt(Place::line));
        for (Wait wait : blockedWaits(scheduler))
            byPlace.computeIfAbsent(placeOf(wait.process), place -> new ArrayList<>()).add(wait);
        StringBuilder text = new StringBuilder();
        byPlace.forEach((place, waits) -> text.append(describe(place, waits)));
        return text + guardsLeftOpen(scheduler);
    }

    /** It is read from the thread's stack only now, since that would cost more than a wait does. */
    static Place placeOf(ProcessState process) {
        boolean hasSeenOurs = false;
        for (StackTraceElement frame : process.turn.thread.getStackTrace()) {
            if (frame.getClassName().contains("$$Lambda")) continue;
            boolean isOurs = frame.getClassName().startsWith(OWN_PACKAGE);
            // A process that is a method reference to a wait has no frame of the user's.
            if (isOurs && frame.getMethodName().equals("live")) break;
            if (hasSeenOurs && !isOurs)
                return new Place(frame.getFileName() == null ? frame.getClassName()
                                                             : frame.getFileName(),
                                 frame.getLineNumber());
            hasSeenOurs |= isOurs;
        }
        return new Place("a method reference", 0);
    }

    static String doing(ProcessState process) {
        if (!process.isAlive()) return "has ended";
        if (!process.is(Stage.WAITING)) return "is running or ready to run";
        return (process.presentWait().isBlocked() ? "is blocked at " : "waits at ") +
                placeOf(process);
    }

    /** The last line is not ended. */
    static String describe(ServersState servers) {
        String text = "for servers, with " + servers.onDuty() + " on duty";
        Map<String, Long> holders = new TreeMap<>();
        for (ServerWait request : servers.resource.entities()) {
            int units = request.options.units;
            if (request.place != ServerWait.Place.HOLDING) {
                if (units > 1) text += "; the first in line asks for " + units;
                break;
            }
            holders.merge("held by a process that " + doing(request.owner), (long)units, Long::sum);
        }
        return text + lines(holders, "    ");
    }

    static String text(double number) {
        return new BigDecimal(number, new MathContext(15)).stripTrailingZeros().toPlainString();
    }

    private static String describe(Place place, List<Wait> waits) {
        double since = Double.POSITIVE_INFINITY;
        Map<String, Long> subjects = new TreeMap<>();
        // Each is described once, since that looks at all its holders.
        Map<ServersState, String> described = new HashMap<>();
        for (Wait wait : waits) {
            since = Math.min(since, wait.blockedSince());
            String subject =
                    wait instanceof ServerWait request
                            ? described.computeIfAbsent(request.servers, servers -> wait.subject())
                            : wait.subject();
            subjects.merge("waiting " + subject, 1L, Long::sum);
        }
        return place + ": " + waits.size() + " blocked since " + text(since) +
                lines(subjects, "  ") + "\n";
    }

    private static String guardsLeftOpen(Scheduler scheduler) {
        long count = 0;
        for (Waitable it : scheduler.waitables.all()) {
            if (!(it instanceof ServersState servers)) continue;
            for (ServerWait request : servers.resource.entities())
                if (request.owner.is(Stage.ENDED)) count++;
        }
        return count == 0
                ? ""
                : "Guards that are still held, though their process has ended: " + count + "\n";
    }

    /** Starts a line for each text, with its count. */
    private static String lines(Map<String, Long> counts, String indent) {
        StringBuilder lines = new StringBuilder();
        counts.forEach((text, count) -> lines.append("\n" + indent + count + " " + text));
        return lines.toString();
    }
}
