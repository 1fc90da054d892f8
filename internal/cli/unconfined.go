package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/retrykata/internal/grading"
)

const unconfinedFlag = "unconfined"

// bindUnconfined adds the flag that requireConfinement reads.
func bindUnconfined(cmd *cobra.Command) {
	cmd.Flags().Bool(unconfinedFlag, false, "run the code even if this machine cannot confine it")
}

// requireConfinement stops a command that is about to run other people's code with little to hold it.
func requireConfinement(cmd *cobra.Command, grader *grading.Grader) error {
	unconfined, err := cmd.Flags().GetBool(unconfinedFlag)
	if err != nil || unconfined {
		return err
	}
	protections := grader.Blank().Protections
	var could []string
	if !protections.WritesDenied {
		could = append(could, "write a file")
	}
	if !protections.ProcessesDenied {
		could = append(could, "start a process")
	}
	if could == nil {
		return nil
	}
	return fmt.Errorf("this machine cannot confine an answer: a trial program could %s\n"+
		"grade in a virtual machine or on Linux or, to rely on the screening of the source alone, pass --%s",
		strings.Join(could, " and "), unconfinedFlag)
}
