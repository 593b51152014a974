/** Random streams, and experiments that run a model's replications on all cores. */
package nextev.experiment;
