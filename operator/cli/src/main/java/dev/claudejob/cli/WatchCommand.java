package dev.claudejob.cli;

import dev.claudejob.api.Resource;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "watch",
        description = "Follows a job's latest run, or a suite, to its end, and exits with 1 unless it succeeds.")
final class WatchCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = Namespace.NAME_HELP)
    String name = "";

    @Mixin
    final Output output = new Output();

    @Mixin
    final Kube kube = new Kube();

    @Override
    public Integer call() throws InterruptedException {
        Namespace namespace = kube.connect();
        return new Follower(namespace, output).follow((Resource<?, ?>) namespace.find(name));
    }
}
