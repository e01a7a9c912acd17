/** A parsed query as expressions and stages that evaluate themselves, pulling one row at a time. */
package dev.tidepool.runtime.aql.plan;
