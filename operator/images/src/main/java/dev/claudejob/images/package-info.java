@NullMarked
package dev.claudejob.images;

import org.jspecify.annotations.NullMarked;
