@NullMarked
package dev.claudejob.sidecar.download;

import org.jspecify.annotations.NullMarked;
