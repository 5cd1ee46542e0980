@NullMarked
package dev.claudejob.e2e;

import org.jspecify.annotations.NullMarked;
