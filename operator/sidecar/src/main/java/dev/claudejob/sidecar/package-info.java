@NullMarked
package dev.claudejob.sidecar;

import org.jspecify.annotations.NullMarked;
