/** The calendar, waiting lines, processes and statistics of a discrete-event simulator. */
module nextev {
    // Only for the lists that are a PropertyChangeListener, as DESMO-J's are.
    requires static transitive java.desktop;

    exports nextev;
    exports nextev.experiment;
    exports nextev.host;
    exports nextev.process;
    exports nextev.study;
    exports nextev.time;
}
