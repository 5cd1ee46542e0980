@NullMarked
package dev.claudejob.sidecar.pod;

import org.jspecify.annotations.NullMarked;
