@NullMarked
package dev.claudejob.api.suite;

import org.jspecify.annotations.NullMarked;
