@NullMarked
package dev.claudejob.controller.run;

import org.jspecify.annotations.NullMarked;
