/** Turns AQL text into a plan, or into an error that says where and why. */
package dev.tidepool.runtime.aql.syntax;
