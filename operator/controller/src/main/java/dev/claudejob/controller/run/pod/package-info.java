@NullMarked
package dev.claudejob.controller.run.pod;

import org.jspecify.annotations.NullMarked;
