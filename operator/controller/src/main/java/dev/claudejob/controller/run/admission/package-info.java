@NullMarked
package dev.claudejob.controller.run.admission;

import org.jspecify.annotations.NullMarked;
