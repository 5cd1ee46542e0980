@NullMarked
package dev.claudejob.cli.report;

import org.jspecify.annotations.NullMarked;
