# shellcheck shell=bash
# By command: the words that may follow it, and those of its options that take a value.
declare -gA _managed_agents_words _managed_agents_valued

_managed_agents() {
	local path=managed-agents word words typed=${COMP_WORDS[COMP_CWORD]}
	local previous=${COMP_WORDS[COMP_CWORD - 1]}

	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ ${_managed_agents_words["$path $word"]-} ]] && path+=" $word"
	done
	words=${_managed_agents_words[$path]}
	COMPREPLY=()
	# With nothing to offer, bash completes a file name.
	[[ ${_managed_agents_valued[$path]} == *" $previous "* ]] && return
	[[ $words == -* && $typed != -* ]] && return
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}
complete -o default -F _managed_agents managed-agents

