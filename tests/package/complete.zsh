# Types a line and Tab into an interactive zsh, and prints what the line becomes. Arguments: COMPLETION_FOLDER LINE
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u; bindkey -e"
zpty -w shell 'save() { print -r -- $BUFFER >line; print SAVED$? }; zle -N save; bindkey "^T" save; PS1=READY$?'
zpty -r shell output '*READY0*'
zpty -w -n shell "$2"$'\t\C-t'
zpty -r shell output '*SAVED0*'
zpty -d shell
cat line
