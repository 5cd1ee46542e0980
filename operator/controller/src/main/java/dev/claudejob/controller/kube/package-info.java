@NullMarked
package dev.claudejob.controller.kube;

import org.jspecify.annotations.NullMarked;
