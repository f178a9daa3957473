/** Examines a cluster. {@link dev.sidekey.cli.doctor.Doctor} runs the checks, which only read. */
@NullMarked
package dev.sidekey.cli.doctor;

import org.jspecify.annotations.NullMarked;
