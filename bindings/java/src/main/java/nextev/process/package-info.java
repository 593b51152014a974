/**
 * Processes: a model in which each customer or machine is one {@link java.lang.Runnable}. Start at
 * {@link nextev.process.Simulation}.
 */
package nextev.process;
