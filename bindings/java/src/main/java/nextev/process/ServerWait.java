package nextev.process;

import java.util.Objects;

/**
 * An acquire or a use. It is also the request that the resource knows, so an acquire lasts until
 * its guard is closed.
 */
abstract class ServerWait extends Wait {
    enum Place {
        IN_LINE,
        HOLDING,
        /** Its guard has lost its servers. */
        PREEMPTED,
        /** It is not in the resource. */
        GONE
    }

    final ServersState servers;
    final Request options;
    Place place = Place.GONE;
    /** Who is told of a preemption. It changes when a guard is taken over. */
    ProcessState owner = process;

    ServerWait(ServersState servers, Request options) {
        super(servers.scheduler);
        this.servers = servers;
        this.options = Objects.requireNonNull(options, "the request is null");
    }

    /** It has its servers now. */
    abstract void grant();

    /** Has it granted, put in line or refused. */
    final void submit() {
        if (!servers.submit(this))
            endAtOnce(Wake.REFUSED);
        else if (place == Place.IN_LINE)
            noteBlocked();
    }

    @Override
    final String subject() {
        return WaitReport.describe(servers);
    }
}
