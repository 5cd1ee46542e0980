@NullMarked
package dev.claudejob.cli;

import org.jspecify.annotations.NullMarked;
