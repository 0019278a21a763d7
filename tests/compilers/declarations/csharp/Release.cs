namespace Pulumi.Kubernetes.Helm.V3
{
    public class Release
    {
        public Release(string name, Types.Inputs.Helm.V3.ReleaseArgs args, CustomResourceOptions? options = null) { }
    }
}

namespace Pulumi.Kubernetes.Types.Inputs.Helm.V3
{
    public class ReleaseArgs
    {
        public Input<string> Chart { get; set; } = null!;
        public Input<bool>? SkipAwait { get; set; }
        public Input<bool>? WaitForJobs { get; set; }
        public Input<int>? Timeout { get; set; }
        public InputMap<object> Values { get; set; } = new();
    }
}
