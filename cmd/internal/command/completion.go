package command

import "github.com/urfave/cli/v2"

// completionScript asks the binary itself. After `--` the library would run the command instead of answering.
const completionScript = `_fixpoint() {
  local word=${COMP_WORDS[COMP_CWORD]} line=("${COMP_WORDS[@]:0:COMP_CWORD}")
  [[ " ${line[*]} " == *" -- "* ]] && return
  [[ $word == -* ]] && line+=(-)
  COMPREPLY=($(compgen -W "$("${line[@]}" --generate-bash-completion 2>/dev/null </dev/null)" -- "$word"))
}
complete -o default -F _fixpoint fixpoint reduce
`

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print the script that completes commands and flags in bash and zsh",
		Description: "zsh first needs: autoload -U bashcompinit && bashcompinit\n\nExample:\n  source <(fixpoint completion)",
		Action:      func(c *cli.Context) error { return writeOutput(c, "-", []byte(completionScript)) },
	}
}
