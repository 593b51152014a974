package nextev.process;

import nextev.process.ServerWait.Place;
import nextev.study.Discipline;
import nextev.study.Resource;

/** Servers for processes: a resource whose entities are their requests. */
final class ServersState extends Waitable {
    final Resource<ServerWait> resource;
    // Copies of the resource's counts, to save native calls.
    private int onDuty;
    private long busy;
    private int waiting;

    ServersState(Scheduler scheduler, int count, Discipline discipline) {
        super(scheduler);
        resource = new Resource<>(scheduler.calendar, count, discipline);
        onDuty = count;
        scheduler.waitables.add(this);
    }

    int onDuty() {
        scheduler.requireOpen();
        return onDuty;
    }

    int idle() {
        return (int)Math.max(onDuty() - busy, 0);
    }

    /** Grants a new request or puts it in line. It gives false if the line is full. */
    boolean submit(ServerWait request) {
        Request options = request.options;
        boolean evicts = options.preempts && options.units > idle() &&
                         resource.overbook(request, options.units, options.priority);
        Resource.Admission admission =
                evicts ? Resource.Admission.GRANTED
                       : resource.requestUnits(request, options.units, options.priority);
        if (admission != Resource.Admission.REFUSED) request.owner.requests.add(request);
        if (admission == Resource.Admission.GRANTED) grant(request);
        if (admission == Resource.Admission.QUEUED) noteInLine(request);
        if (evicts) {
            evictTheExcess();
            serveLine();
        }
        tellWatchers();
        return admission != Resource.Admission.REFUSED;
    }

    /** Takes a request out of the line, or releases its servers. */
    void drop(ServerWait request) {
        request.owner.requests.remove(request);
        request.owner.untoldPreemptions.remove(request);
        if (request.place == Place.HOLDING) {
            resource.release(request);
            busy -= request.options.units;
        } else if (request.place == Place.IN_LINE) {
            resource.withdraw(request);
            waiting--;
        } else {
            return;
        }
        request.place = Place.GONE;
        serveLine();
        tellWatchers();
    }

    void setOnDuty(int count, boolean evicts) {
        resource.setServers(count);
        onDuty = count;
        if (evicts) evictTheExcess();
        serveLine();
    }

    /** Says whether the process has a request here. */
    boolean setPriority(ProcessState process, double priority) {
        boolean hasAny = false;
        for (ServerWait request : process.requests)
            hasAny |= resource.setPriority(request, priority);
        serveLine();
        return hasAny;
    }

    @Override
    void zeroStats() {
        resource.resetStats();
    }

    @Override
    void reset() {
        // These are guards that nobody has closed.
        for (ServerWait request : resource.entities()) request.place = Place.GONE;
        resource.reset();
        busy = 0;
        assert waiting == 0;
    }

    @Override
    void close() {
        reset();
        resource.close();
    }

    private void noteInLine(ServerWait request) {
        request.place = Place.IN_LINE;
        waiting++;
    }

    private void grant(ServerWait request) {
        request.place = Place.HOLDING;
        busy += request.options.units;
        request.grant();
    }

    private void serveLine() {
        while (waiting > 0 && busy < onDuty && !scheduler.isDiscarding()) {
            Resource.Served<ServerWait> next = resource.serveNext();
            if (next == null) break;
            waiting--;
            grant(next.entity());
        }
        assert busy == resource.busy() && waiting == resource.waiting();
    }

    /**
     * Ending a victim's wait tries to serve the line, which does nothing while too many are busy.
     */
    private void evictTheExcess() {
        while (busy > onDuty) evict(resource.nextVictim().entity());
    }

    private void evict(ServerWait victim) {
        assert victim.place == Place.HOLDING;
        if (victim instanceof Use use && !use.pause()) {
            use.end(Wake.DONE);
            return;
        }
        boolean waitsAgain = victim instanceof Use;
        resource.evict(victim, waitsAgain);
        busy -= victim.options.units;
        if (waitsAgain) {
            noteInLine(victim);
            return;
        }
        victim.place = Place.PREEMPTED;
        if (!victim.owner.cutShort(Wake.PREEMPTED)) victim.owner.untoldPreemptions.add(victim);
    }
}
