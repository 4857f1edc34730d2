<known-errors/>
