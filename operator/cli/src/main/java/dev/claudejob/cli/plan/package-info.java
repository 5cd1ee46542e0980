@NullMarked
package dev.claudejob.cli.plan;

import org.jspecify.annotations.NullMarked;
