namespace Pulumi.Kubernetes.Yaml.V2
{
    public class ConfigGroup
    {
        public ConfigGroup(string name, Types.Inputs.Yaml.V2.ConfigGroupArgs? args = null) { }
    }
}

namespace Pulumi.Kubernetes.Types.Inputs.Yaml.V2
{
    public class ConfigGroupArgs
    {
        public Input<string>? Yaml { get; set; }
    }
}
