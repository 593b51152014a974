package nextev.internal;

import java.nio.ByteBuffer;

/**
 * The native methods. Times are {@link Times}' bits. Events and entities are slot numbers, of which
 * -1 is one that nothing holds. A method that finds one gives its slot, or a negated status.
 */
public final class Native {
    /** Slots are below this, which leaves bits for the flags. */
    public static final int MOST_SLOTS = 1 << 29;
    /** With a slot taken: the mailbox names some that run soon. */
    public static final int HAS_HINTS = MOST_SLOTS;
    /** With a slot taken: it is a series, and is still pending. */
    public static final int STAYS = MOST_SLOTS << 1;
    /** With a slot served: it had been preempted. */
    public static final int RESUMED = MOST_SLOTS;

    static {
        Library.load(Native.class);
    }

    private Native() {}

    /** A value from the C header, or a field's offset, so that Java repeats none of them. */
    public static int constant(String name) {
        int value = lookUp(name);
        if (value < 0) throw new UnsatisfiedLinkError("the native library lacks " + name);
        return value;
    }

    /** See {@link #constant}; -1 for an unknown name. */
    private static native int lookUp(String name);
    public static native String version();
    public static native String message(int status);

    public static native long calendarNew(int clock);
    public static native void calendarFree(long handle);
    public static native ByteBuffer mailbox(long handle);
    // These four give the token, or 0 and the refusal in the mailbox.
    public static native long post(long handle, long time, long priority, int slot);
    public static native long postIn(long handle, long time, long priority, int slot);
    public static native long postAhead(long handle, long time, long priority, int slot);
    public static native long postEvery(long handle, long first, long period, long priority,
                                        int slot);
    /** Pops what is due by {@code last}. */
    public static native int take(long handle, long last);
    /** Does the same, unless that would pass the limit of events at one time. */
    public static native int takeWithin(long handle, long last, long limit);
    public static native int peek(long handle);
    public static native int get(long handle, long token);
    public static native int scan(long handle, long cursor);
    public static native int cancel(long handle, long token);
    public static native int reschedule(long handle, long token, long time);
    public static native int setPriority(long handle, long token, long priority);
    public static native int setPassive(long handle, long token, boolean passive);
    public static native int advanceTo(long handle, long time);
    public static native int resetTo(long handle, long time);
    /** Fills the array, which is no longer than the calendar, in running order. */
    public static native int tokens(long handle, long[] tokens);
    /** Fills the array, which has a place for every slot. */
    public static native int tokensBySlot(long handle, long[] tokens);
    public static native int sortTokens(long handle, long[] tokens);
    public static native byte[] save(long handle);
    /** Each token gets its index as its slot. With null it only judges the state. */
    public static native int load(long handle, byte[] state, long[] tokens);
    public static native int activeSize(long handle);
    public static native long concurrentEvents(long handle);
    public static native void sameTimeStats(long handle, long[] three);
    public static native void setFingerprint(long handle, boolean on);
    public static native long fingerprint(long handle);
    public static native int reserve(long handle, int additional);
    public static native int shrinkToFit(long handle);

    public static native long queueNew(int clock);
    public static native void queueFree(long handle);
    public static native int queueInsert(long handle, boolean f64, long time, int slot);
    public static native int queuePeek(long handle, boolean f64);
    public static native int queuePop(long handle, boolean f64);
    public static native void queueClear(long handle);
    public static native int queueReserve(long handle, int additional);

    public static native long listNew(int discipline, int clock);
    public static native void listFree(long handle);
    public static native int listInsert(long handle, int slot, double priority);
    public static native int listPutBack(long handle, int slot, double priority);
    public static native int listInsertBefore(long handle, int slot, int anchor);
    public static native int listInsertAfter(long handle, int slot, int anchor);
    public static native int listSetPriority(long handle, int slot, double priority);
    public static native int listRemove(long handle, int slot);
    public static native int listWithdraw(long handle, int slot);
    public static native int listPopFirst(long handle);
    public static native int listPopLast(long handle);
    public static native int listRemoveAt(long handle, int index);
    public static native int listFirst(long handle);
    public static native int listLast(long handle);
    public static native int listGet(long handle, int index);
    public static native int listSucc(long handle, int slot);
    public static native int listPred(long handle, int slot);
    public static native int listIndexOf(long handle, int slot);
    public static native double listPriority(long handle, int slot);
    public static native double listWaited(long handle, int slot);
    public static native int listSetTime(long handle, boolean f64, long time);
    public static native int listFollow(long handle, long calendar);
    public static native void listSetCapacity(long handle, int capacity);
    public static native int listCapacity(long handle);
    public static native void listSetSeed(long handle, long seed);
    public static native void listRecordZeroWait(long handle);
    public static native void listClear(long handle);
    public static native void listReset(long handle);
    public static native void listResetStats(long handle);
    public static native byte[] listStats(long handle);
    public static native int[] listEntities(long handle);
    public static native byte[] listReport(long handle, byte[] title);
    public static native String listAbbreviation(long handle);
    public static native byte[] listSave(long handle);
    public static native int listLoad(long handle, byte[] state, int count);

    public static native long tallyNew();
    public static native void tallyFree(long handle);
    public static native void tallyReset(long handle);
    public static native int tallyAdd(long handle, double value);
    public static native byte[] tallyStats(long handle);
    public static native double tallyQuantile(long handle, double share);
    public static native double tallyShareAtMost(long handle, double value);
    public static native double tallyHalfWidth(long handle, double level);
    public static native double tallyIndependentHalfWidth(long handle, double level);
    public static native double tallyBatchCorrelation(long handle);
    public static native int tallyMerge(long handle, long other);
    public static native byte[] tallySave(long handle);
    public static native int tallyLoad(long handle, byte[] state);
    public static native long levelNew(long calendar, double initial);
    public static native void levelFree(long handle);
    public static native int levelSet(long handle, double value);
    public static native double levelValue(long handle);
    public static native byte[] levelStats(long handle);
    public static native void levelResetStats(long handle);
    public static native byte[] levelSave(long handle);
    public static native int levelLoad(long handle, byte[] state);
    public static native long resourceNew(long calendar, int servers, int discipline);
    public static native void resourceFree(long handle);
    public static native void resourceSetServers(long handle, int servers);
    public static native void resourceSetLineLimit(long handle, int limit);
    public static native void resourceSetSeed(long handle, long seed);
    /** 1 if granted, 0 if queued, or the negated status. */
    public static native int resourceRequest(long handle, int slot, int units, double priority);
    public static native int resourcePreempt(long handle, int slot, double priority);
    public static native int resourceOverbook(long handle, int slot, int units, double priority);
    /** Leaves the priority in {@code one}. */
    public static native int resourceNextVictim(long handle, double[] one);
    public static native int resourceEvict(long handle, int slot, boolean requeue);
    public static native int resourceSetPriority(long handle, int slot, double priority);
    public static native byte[] resourceSave(long handle);
    public static native int resourceLoad(long handle, byte[] state, int count);
    public static native double resourceRelease(long handle, int slot);
    /** Leaves the wait in {@code one}. */
    public static native int resourceServeNext(long handle, double[] one);
    public static native int resourceWithdraw(long handle, int slot);
    public static native int resourceBusy(long handle);
    public static native int resourceWaiting(long handle);
    public static native byte[] resourceServerStats(long handle);
    public static native byte[] resourceLineStats(long handle);
    public static native void resourceResetStats(long handle);
    public static native void resourceReset(long handle);
    public static native int[] resourceEntities(long handle);
    public static native byte[] resourceReport(long handle, byte[] title);

    // A distribution gives NaN, or -1, if a parameter is out of range.
    public static native long randomNew(long seed, long replication, long purpose);
    public static native void randomFree(long handle);
    public static native long randomBits(long handle);
    public static native double randomUniform(long handle, double low, double high);
    public static native double randomExponential(long handle, double mean);
    public static native double randomNormal(long handle, double mean, double deviation);
    public static native double randomLognormal(long handle, double mean, double deviation);
    public static native double randomGamma(long handle, double shape, double scale);
    public static native double randomWeibull(long handle, double shape, double scale);
    public static native double randomBeta(long handle, double alpha, double beta);
    public static native double randomTriangular(long handle, double low, double mode, double high);
    public static native long randomPoisson(long handle, double mean);
    public static native long randomBelow(long handle, long count);
    public static native long randomChoice(long handle, double[] weights);
    public static native byte[] randomSave(long handle);
    public static native int randomLoad(long handle, byte[] state);
}
