@NullMarked
package dev.claudejob.sidecar.access;

import org.jspecify.annotations.NullMarked;
