#!/bin/sh
# The <exec> of a <shell> action: runs one Unskew command. The launcher's CLASSPATH has Hadoop and the workflow's lib/.
exec "${UNSKEW_JAVA_HOME:?name a JDK 25 in an env-var element}/bin/java" -Xmx1g --enable-native-access=ALL-UNNAMED \
  -Djava.io.tmpdir="$PWD/tmp" -cp "$CLASSPATH" io.unskew.oozie.OozieAction "$@"
