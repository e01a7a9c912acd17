/** The roster, its promises, and the settled horizon that follows from them. */
package dev.tidepool.runtime.horizon;
