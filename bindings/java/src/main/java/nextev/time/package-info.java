/** Lengths of time, with IKR SimLib's names. */
package nextev.time;
