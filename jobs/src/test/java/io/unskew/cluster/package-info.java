/** Runs the packaged jar on real HDFS, YARN, Kerberos and Oozie, all started by the tests on loopback. */
@NullMarked
package io.unskew.cluster;

import org.jspecify.annotations.NullMarked;
