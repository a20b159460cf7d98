/** What generated programs are written against. Android's library has this package too. */
package payloadbench.codec;
