package nextev.process;

/** A wait for servers that a guard will hold. */
final class Acquire extends ServerWait {
    Acquire(ServersState servers, Request options) {
        super(servers, options);
    }

    Guard awaitGuard() {
        try {
            await(options.patience);
        } catch (Cancellation cancellation) {
            // It may have been granted before it could run again.
            if (why() == Wake.DONE) servers.drop(this);
            throw cancellation;
        }
        return new Guard(this);
    }

    @Override
    void start() {
        submit();
    }

    @Override
    void grant() {
        if (process.presentWait() == this)
            wakeProcess(Wake.DONE);
        else
            endAtOnce(Wake.DONE);
    }

    @Override
    void leave() {
        servers.drop(this);
    }
}
