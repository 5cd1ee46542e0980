@NullMarked
package dev.claudejob.sidecar.relay;

import org.jspecify.annotations.NullMarked;
