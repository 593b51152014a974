/** The event queue, calendar and waiting line of a discrete-event simulator. */
module nextev {
    // For PropertyChangeListener, which queue lists implement as DESMO-J's do.
    requires transitive java.desktop;

    exports nextev;
}
