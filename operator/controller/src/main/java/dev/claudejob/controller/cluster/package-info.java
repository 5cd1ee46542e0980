@NullMarked
package dev.claudejob.controller.cluster;

import org.jspecify.annotations.NullMarked;
