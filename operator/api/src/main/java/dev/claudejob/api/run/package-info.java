@NullMarked
package dev.claudejob.api.run;

import org.jspecify.annotations.NullMarked;
